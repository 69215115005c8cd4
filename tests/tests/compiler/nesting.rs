//! Nests so deep that their values get spill slots of their own, against the same steps on the host.

use std::fmt::Write;

use crate::harness::*;

/// Level `i` is entered by the lanes whose word is above `i`. Each third one is a loop of one or two rounds, and each
/// keeps a vector value and a scalar one for its end. Several nests follow one another, so that they share slots.
fn nests(count: u32, depth: u32) -> String {
    let mut ir = String::from("%sum = alloca i32, addrspace(5)\nstore i32 0, ptr addrspace(5) %sum\n");
    for nest in 0..count {
        for level in 0..depth {
            let at = format!("{nest}.{level}");
            _ = write!(
                ir,
                "br label %top{at}
                top{at}:
                %enters{at} = icmp ugt i32 %x, {level}
                br i1 %enters{at}, label %in{at}, label %out{at}
                in{at}:
                %round{at} = phi i32 [ 0, %top{at} ] {again}
                %before{at} = load i32, ptr addrspace(5) %sum
                %own{at} = mul i32 %before{at}, {factor}
                %shared{at} = udiv i32 %n, {factor}
                %step{at} = add i32 %before{at}, %x
                store i32 %step{at}, ptr addrspace(5) %sum
                store volatile i32 %own{at}, ptr addrspace(1) %address
                ",
                again = if level % 3 == 0 { format!(", [ %next{at}, %end{at} ]") } else { String::new() },
                factor = 2 * level + 3,
            );
        }
        for level in (0..depth).rev() {
            let at = format!("{nest}.{level}");
            _ = write!(
                ir,
                "br label %end{at}
                end{at}:
                %after{at} = load i32, ptr addrspace(5) %sum
                %mixed{at} = xor i32 %after{at}, %own{at}
                %total{at} = add i32 %mixed{at}, %shared{at}
                store i32 %total{at}, ptr addrspace(5) %sum
                store volatile i32 %total{at}, ptr addrspace(1) %address
                %next{at} = add i32 %round{at}, 1
                %wanted{at} = add i32 %x, %round{at}
                %repeats{at} = icmp eq i32 %wanted{at}, {just_in}
                br {branch} label %out{at}
                out{at}:
                ",
                just_in = level + 1,
                branch = if level % 3 == 0 { format!("i1 %repeats{at}, label %in{at},") } else { String::new() },
            );
        }
    }
    kernel(&(ir + "%result = load i32, ptr addrspace(5) %sum\nstore i32 %result, ptr addrspace(1) %address"))
}

fn level(number: u32, depth: u32, x: u32, n: u32, mut sum: u32) -> u32 {
    let rounds = match () {
        () if number == depth || x <= number => 0,
        () => 1 + u32::from(number.is_multiple_of(3) && x == number + 1),
    };
    for _ in 0..rounds {
        let factor = 2 * number + 3;
        sum = (level(number + 1, depth, x, n, sum.wrapping_add(x)) ^ sum.wrapping_mul(factor)).wrapping_add(n / factor);
    }
    sum
}

#[test]
fn values_that_cross_hundreds_of_levels_come_back() {
    const N: u32 = 0x7654_3210;
    // The shallower nest has too many scalars, and the deeper one too many vector values as well.
    for (target, count, depth, far) in [("gfx803", 2, 130, "*s"), ("gfx1100", 2, 130, "*s"), ("gfx900", 1, 600, "*v")] {
        let ir = nests(count, depth);
        let prepared = printed_after("prepare", &ir, target);
        assert!(prepared.lines().any(|line| line.contains(far) && line.contains("SPILL")), "no slots on {target}");
        let data: Vec<u32> = (0..64).map(|lane| lane * (depth + 20) / 63).collect();
        let expected = data.iter().map(|&x| (0..count).fold(0, |sum, _| level(0, depth, x, N, sum)));
        assert_eq!(run(&ir, target, &data, N), expected.collect::<Vec<_>>(), "on {target}");
    }
}

//! The time that the library takes over one small kernel, from text to a loadable code object.

use std::hint::black_box;
use std::time::Instant;

const KERNEL: &str = "define amdgpu_kernel void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a, i32 %n) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = shl i32 %group, 8
  %i = add i32 %first, %lane
  %within = icmp ult i32 %i, %n
  br i1 %within, label %work, label %done
work:
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x, i32 %i
  %y.at = getelementptr inbounds float, ptr addrspace(1) %y, i32 %i
  %x.i = load float, ptr addrspace(1) %x.at
  %y.i = load float, ptr addrspace(1) %y.at
  %sum = call float @llvm.fma.f32(float %a, float %x.i, float %y.i)
  store float %sum, ptr addrspace(1) %y.at
  br label %done
done:
  ret void
}";

fn main() -> Result<(), opsmith::Error> {
    for cpu in ["gfx900", "gfx1100"] {
        let mut options = opsmith::Options::default();
        (options.cpu, options.file_type) = (cpu.into(), opsmith::FileType::Loadable);
        let mut times = Vec::new();
        for _ in 0..2001 {
            let start = Instant::now();
            black_box(opsmith::compile(black_box(KERNEL), &options)?);
            times.push(start.elapsed());
        }
        let first = times[0];
        times.sort_unstable();
        println!("{cpu}: median {:.0?}, first {first:.0?}", times[times.len() / 2]);
    }
    Ok(())
}

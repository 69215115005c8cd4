; passes: simplify

@table = addrspace(4) constant [2 x i32] [i32 5, i32 6]

define i32 @constant_branch(i32 %x) {
entry:
  %six = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @table, i32 1)
  %c = icmp eq i32 %six, 6
  br i1 %c, label %then, label %join
then:
  %y = mul i32 %x, 8
  br label %join
join:
  %z = phi i32 [ %y, %then ], [ 0, %entry ]
  %low = and i32 %z, 7
  %result = add i32 %z, %low
  ret i32 %result
}

; Two instructions that merge keep the promises that both made.
define i32 @merged_flags(i32 %a, i32 %b) {
  %x = add nuw nsw i32 %a, %b
  %y = add nsw i32 %b, %a
  %p = udiv i32 %x, %b, !notrap !{}
  %q = udiv i32 %y, %b
  %result = mul i32 %p, %q
  ret i32 %result
}

; Other lanes are active in the second block.
define i32 @convergent_operations_do_not_merge(i1 %c) {
entry:
  %a = call i32 @llvm.test.vote()
  br i1 %c, label %then, label %exit
then:
  %b = call i32 @llvm.test.vote()
  ret i32 %b
exit:
  ret i32 %a
}

define float @denormals_follow_the_mode() "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %x = fmul float 0x3810000000000000, 0.5
  ret float %x
}

; passes: rotate-loops simplify
; execute

define amdgpu_kernel void @swapping_phis(ptr addrspace(1) %p, i8 %n) {
entry:
  br label %test
test:
  %a = phi i8 [ 0, %entry ], [ %b, %body ]
  %b = phi i8 [ 1, %entry ], [ %sum, %body ]
  %sum = add i8 %a, %b
  %again = icmp slt i8 %sum, %n
  br i1 %again, label %body, label %exit
body:
  store volatile i8 %a, ptr addrspace(1) %p
  br label %test
exit:
  store i8 %b, ptr addrspace(1) %p
  ret void
}

define void @a_convergent_test_stays(ptr %p) {
entry:
  br label %test
test:
  %vote = call i32 @llvm.test.vote()
  %again = icmp ne i32 %vote, 0
  br i1 %again, label %body, label %exit
body:
  store i32 0, ptr %p
  br label %test
exit:
  ret void
}

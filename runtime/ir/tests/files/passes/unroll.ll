; passes: unroll-loops simplify
; execute

define amdgpu_kernel void @with_an_early_exit(ptr addrspace(1) %p) {
entry:
  br label %test
test:
  %i = phi i32 [ 8, %entry ], [ %next, %latch ]
  %again = icmp ugt i32 %i, 2
  br i1 %again, label %body, label %exit
body:
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %x = load i32, ptr addrspace(1) %at
  %found = icmp slt i32 %x, 0
  br i1 %found, label %exit, label %latch
latch:
  %next = lshr i32 %i, 1
  br label %test
exit:
  store i32 %i, ptr addrspace(1) %p
  ret void
}

define void @too_long(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @asked_not_to(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define i32 @asked_to() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add i32 %sum, %i
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 101
  br i1 %again, label %loop, label %exit, !llvm.loop !2
exit:
  ret i32 %total
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.unroll.enable"}}

; passes: canonicalize

define void @endless(ptr %p) {
entry:
  br label %loop
loop:
  store i32 0, ptr %p
  br label %loop
}

define i32 @two_exits(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %n
  br i1 %found, label %hit, label %latch
latch:
  %next = add i32 %i, 3
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %miss
hit:
  ret i32 %i
miss:
  call void @llvm.trap()
  unreachable
}

define i32 @irreducible(i1 %c, i32 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %doubled, %right ]
  %raised = add i32 %a, 1
  br label %right
right:
  %b = phi i32 [ 1, %entry ], [ %raised, %left ]
  %doubled = shl i32 %b, 1
  %again = icmp ult i32 %doubled, %n
  br i1 %again, label %left, label %exit
exit:
  ret i32 %b
}

; passes: speculate simplify

; Without a promise only the addition and the division by a constant leave the loop.
define void @no_promise(ptr addrspace(3) %out, ptr addrspace(1) %in, i32 %a, float %f, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  %sum = add i32 %a, 1
  %third = sdiv i32 %sum, 3
  %negated = sdiv i32 %third, -1
  %loaded = load i32, ptr addrspace(1) %in
  %square = fmul float %f, %f
  store i32 %negated, ptr addrspace(3) %out
  store volatile i32 %loaded, ptr addrspace(3) %out
  store volatile float %square, ptr addrspace(3) %out
  br label %loop
exit:
  ret void
}

; The volatile load, the vote and the load that a store may change all stay.
define void @every_promise(ptr addrspace(3) %out, ptr addrspace(1) %in, ptr addrspace(3) %local, float %f, i1 %c) "notrap" {
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  %loaded = load i32, ptr addrspace(1) %in
  %quotient = udiv i32 100, %loaded
  %square = fmul float %f, %f
  %fresh = load volatile i32, ptr addrspace(1) %in
  %vote = call i32 @llvm.test.vote()
  %changed = load i32, ptr addrspace(3) %local
  %x = xor i32 %quotient, %vote
  %y = xor i32 %x, %changed
  store volatile i32 %y, ptr addrspace(3) %out
  store volatile float %square, ptr addrspace(3) %out
  br label %loop
exit:
  ret void
}

define i32 @a_barrier_keeps_a_load(ptr addrspace(1) %in) "nomemtrap" {
entry:
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %in
  call void @llvm.test.barrier()
  %again = icmp eq i32 %x, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %x
}

; What runs whenever the loop is entered needs no promise.
define i32 @certain(ptr addrspace(1) %in, i32 %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr addrspace(1) %in
  %step = udiv i32 %a, %x
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %i
}

; passes: forward-loads

define i32 @past_stores_elsewhere(ptr addrspace(1) %p, ptr addrspace(1) noalias %q, i1 %c) {
entry:
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 1, ptr addrspace(1) %p
  store i32 2, ptr addrspace(1) %next
  store i32 3, ptr addrspace(1) %p
  br i1 %c, label %then, label %join
then:
  store i32 4, ptr addrspace(1) %q
  br label %join
join:
  %x = load i32, ptr addrspace(1) %next
  ret i32 %x
}

define void @not_past_a_barrier_or_a_loop(ptr addrspace(3) %p, ptr addrspace(3) %q) {
entry:
  store i32 1, ptr addrspace(3) %p
  call void @llvm.test.barrier()
  %x = load i32, ptr addrspace(3) %p
  br label %loop
loop:
  %y = load i32, ptr addrspace(3) %p
  store i32 %y, ptr addrspace(3) %q
  br label %loop
}

; passes: simplify

; The last index may wrap, so its constant stays inside.
define void @neighbours(ptr addrspace(1) %p, i32 %i) {
  %before = add nsw i32 %i, -1
  %a = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %before
  store i32 0, ptr addrspace(1) %a
  %after = add nsw i32 %i, 1
  %b = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %after
  store i32 1, ptr addrspace(1) %b
  %any = add i32 %i, 2
  %c = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %any
  store i32 2, ptr addrspace(1) %c
  ret void
}

define void @row_of_a_tile(ptr addrspace(3) %p, i32 %i) {
  %twice = shl i32 %i, 1
  %odd = or i32 %twice, 1
  %a = getelementptr [8 x i32], ptr addrspace(3) %p, i32 3, i32 %odd
  store i32 0, ptr addrspace(3) %a
  ret void
}

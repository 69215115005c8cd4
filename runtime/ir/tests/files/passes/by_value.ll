; passes: optimize
; execute

; The store changes the thread's own copy, and never the memory that holds the arguments.
define spir_kernel void @written(ptr addrspace(1) %out, ptr byval([2 x i32]) align 4 %pair, i32 %x) {
  store i32 7, ptr %pair
  %index = and i32 %x, 1
  %p = getelementptr i32, ptr %pair, i32 %index
  %either = load i32, ptr %p
  store i32 %either, ptr addrspace(1) %out
  ret void
}

; passes: promote-allocas simplify promote-allocas simplify
; execute

define amdgpu_kernel void @loop(ptr addrspace(1) %out) {
entry:
  %pair = alloca [2 x i32], addrspace(5)
  %second = getelementptr [2 x i32], ptr addrspace(5) %pair, i32 0, i32 1
  call void @llvm.memset(ptr addrspace(5) %pair, i8 1, i32 8, i1 false)
  br label %loop
loop:
  %a = load i32, ptr addrspace(5) %pair
  %b = load i32, ptr addrspace(5) %second
  %sum = add i32 %a, %b
  store i32 %b, ptr addrspace(5) %pair
  store i32 %sum, ptr addrspace(5) %second
  %again = icmp sgt i32 %sum, 0
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) align 4 %out, ptr addrspace(5) align 4 %pair, i32 8, i1 false)
  ret void
}

define amdgpu_kernel void @union(ptr addrspace(1) %out, double %x) {
  %u = alloca double, addrspace(5)
  store double %x, ptr addrspace(5) %u
  %top = getelementptr i8, ptr addrspace(5) %u, i32 6
  store i16 0, ptr addrspace(5) %top
  %words = load <2 x i32>, ptr addrspace(5) %u
  store <2 x i32> %words, ptr addrspace(1) %out
  ret void
}

; The second round finds the slot whose address the first one held.
define amdgpu_kernel void @address_in_a_slot(ptr addrspace(1) %out, i32 %x) {
  %value = alloca i32
  %holder = alloca ptr
  store ptr %value, ptr %holder
  %p = load ptr, ptr %holder
  store i32 %x, ptr %p
  %y = load i32, ptr %value
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @a_copy_keeps_its_pointer(ptr addrspace(1) %out) {
  %a = alloca { i32, ptr addrspace(1) }, addrspace(5)
  %b = alloca { i32, ptr addrspace(1) }, addrspace(5)
  %c = alloca { i32, ptr addrspace(1) }, addrspace(5)
  store { i32, ptr addrspace(1) } { i32 3, ptr addrspace(1) null }, ptr addrspace(5) %a
  %field = getelementptr i8, ptr addrspace(5) %a, i32 8
  store ptr addrspace(1) %out, ptr addrspace(5) %field
  call void @llvm.memcpy(ptr addrspace(5) %b, ptr addrspace(5) %a, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %c, ptr addrspace(5) %b, i32 16, i1 false)
  %copy = load { i32, ptr addrspace(1) }, ptr addrspace(5) %c
  %data = extractvalue { i32, ptr addrspace(1) } %copy, 0
  %to = extractvalue { i32, ptr addrspace(1) } %copy, 1
  store i32 %data, ptr addrspace(1) %to
  ret void
}

define i32 @these_stay(ptr %out, i32 %index) {
  %escapes = alloca i32, addrspace(5)
  %volatile = alloca i32, addrspace(5)
  %indexed = alloca [64 x i32], addrspace(5)
  store i32 1, ptr addrspace(5) %escapes
  store ptr addrspace(5) %escapes, ptr %out
  store volatile i32 2, ptr addrspace(5) %volatile
  store i32 3, ptr addrspace(5) %indexed
  %p = getelementptr i32, ptr addrspace(5) %indexed, i32 %index
  %x = load i32, ptr addrspace(5) %p
  ret i32 %x
}

define void @ping() {
  call void @pong() ; error: @pong is recursive, and every call is inlined
  ret void
}
define void @pong() {
  call void @ping()
  ret void
}

define void @through_a_pointer(ptr %f) {
  call void %f() ; error: @through_a_pointer makes an indirect call, which is not supported
  ret void
}

declare float @sinf(float)
define float @bodiless(float %x) {
  %y = call float @sinf(float %x) ; error: @sinf has no body, and every call is inlined
  ret float %y
}

define void @intrinsic() {
  call void @llvm.va_end(ptr null) ; error: the intrinsic @llvm.va_end is not supported
  ret void
}

define void @assembly() {
  call void asm sideeffect "nop", ""() ; error: inline assembly is not supported
  ret void
}

define void @exceptions() {
  invoke void @exceptions() to label %a unwind label %b ; error: the instruction `invoke` is not supported
}

define void @dynamic(i32 %n) {
  %p = alloca i8, i32 %n, addrspace(5) ; error: an alloca whose size is not a constant is not supported
  ret void
}

define void @growing(ptr %out) {
entry:
  br label %loop
loop:
  %p = alloca i8, addrspace(5) ; error: an alloca in a loop whose address is kept is not supported
  store ptr addrspace(5) %p, ptr %out
  br label %loop
}

define i128 @wide_division(i128 %x, i128 %y) {
  %q = udiv i128 %x, %y ; error: `udiv` is not supported on i128
  ret i128 %q
}

define void @atomic_on_constants(ptr addrspace(4) %p) {
  atomicrmw add ptr addrspace(4) %p, i32 1 monotonic ; error: an atomic operation on i32 is not supported in address space 4
  ret void
}

define void @scope() {
  fence syncscope("galaxy") acquire ; error: the scope "galaxy" is not supported
  ret void
}

declare void @space(ptr addrspace(9)) ; error: address space 9 is not supported on this target

declare void @quad(fp128) ; error: the type fp128 is not supported

declare void @scalable(<vscale x 4 x i32>) ; error: scalable vectors are not supported

declare void @huge(i2000) ; error: i2000 is not supported: the widest is i1024

declare void @long(<5000 x i8>) ; error: a vector has from 1 to 1024 scalar elements

define [5000 x i8] @many() { ; error: an aggregate value may have at most 4096 members
  ret [5000 x i8] undef
}

@own = thread_local global i32 0 ; error: `thread_local` is not supported

target datalayout = "E-p:64:64" ; error: a big-endian data layout is not supported

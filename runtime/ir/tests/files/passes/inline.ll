; passes: inline simplify
; execute

define amdgpu_kernel void @two_results_from_two_returns(ptr addrspace(1) %out, i32 %x) {
  %pair = call { i32, i32 } @ordered(i32 %x, i32 7)
  store { i32, i32 } %pair, ptr addrspace(1) %out
  ret void
}

define internal { i32, i32 } @ordered(i32 %a, i32 %b) noinline {
  %less = icmp slt i32 %a, %b
  br i1 %less, label %keep, label %swap
keep:
  %kept = insertvalue { i32, i32 } { i32 0, i32 7 }, i32 %a, 0
  ret { i32, i32 } %kept
swap:
  %swapped = insertvalue { i32, i32 } { i32 7, i32 0 }, i32 %a, 1
  ret { i32, i32 } %swapped
}

define amdgpu_kernel void @by_value_is_a_copy(ptr addrspace(1) %out) {
  %own = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %own
  call void @clear(ptr addrspace(5) byval(i32) %own)
  %still = load i32, ptr addrspace(5) %own
  store i32 %still, ptr addrspace(1) %out
  ret void
}

define internal void @clear(ptr addrspace(5) byval(i32) %p) {
  store i32 0, ptr addrspace(5) %p
  ret void
}

define i32 @never_returns() {
  %x = call i32 @abort()
  %y = add i32 %x, 1
  ret i32 %y
}

define internal i32 @abort() {
  call void @llvm.trap()
  unreachable
}

; The promise stays on the callee's division, and does not spread to the caller's.
define i32 @promise(i32 %a, i32 %b) {
  %x = call i32 @safe_quotient(i32 %a, i32 %b)
  %y = udiv i32 %x, %b
  ret i32 %y
}

define internal i32 @safe_quotient(i32 %a, i32 %b) "nodivtrap" {
  %x = udiv i32 %a, %b
  ret i32 %x
}

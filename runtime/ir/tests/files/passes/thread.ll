; passes: thread-branches simplify
; execute

define amdgpu_kernel void @short_circuit(ptr addrspace(1) %p, i32 %n) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %second, label %test
second:
  %x = load i32, ptr addrspace(1) %p
  %odd = trunc i32 %x to i1
  br label %test
test:
  %both = phi i1 [ false, %entry ], [ %odd, %second ]
  br i1 %both, label %then, label %exit
then:
  br label %exit
exit:
  %result = phi i32 [ %n, %test ], [ 7, %then ]
  store i32 %result, ptr addrspace(1) %p
  ret void
}

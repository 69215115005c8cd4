; passes: simplify speculate simplify
; execute

; A row forward and a column backward get pointers. An index that may wrap does not.
define amdgpu_kernel void @row_and_column(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %a, i32 %b) {
entry:
  %width = srem i32 %a, 8
  %start = srem i32 %b, 8
  %middle = getelementptr i32, ptr addrspace(1) %in, i32 128
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %row = getelementptr i32, ptr addrspace(1) %middle, i32 %i
  %x = load i32, ptr addrspace(1) %row
  %scaled = mul nsw i32 %i, %width
  %index = sub nsw i32 %start, %scaled
  %column = getelementptr i32, ptr addrspace(1) %middle, i32 %index
  %y = load i32, ptr addrspace(1) %column
  %sum = add i32 %x, %y
  %byte = trunc i32 %i to i8
  %wraps = add i8 %byte, 124
  %wide = zext i8 %wraps to i64
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %wide
  store i32 %sum, ptr addrspace(1) %to
  %next = add nsw i32 %i, 2
  %again = icmp slt i32 %next, 9
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @a_counter_that_may_wrap(ptr addrspace(1) %out, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %to
  %next = add i32 %i, 1
  br label %loop
}

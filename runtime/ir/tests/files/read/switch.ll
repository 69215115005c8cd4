; Neighbouring cases with one destination are one test.
define i32 @ranges(i32 %key) {
entry:
  switch i32 %key, label %never [
    i32 1, label %low
    i32 2, label %low
    i32 3, label %low
    i32 7, label %join
    i32 9, label %high
  ]
low:
  br label %join
high:
  br label %join
never:
  unreachable
join:
  %result = phi i32 [ 10, %low ], [ 20, %high ], [ 30, %entry ]
  ret i32 %result
}

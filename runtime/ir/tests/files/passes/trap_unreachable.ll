; passes: optimize trap-unreachable canonicalize

; The default keeps its test, and traps.
define i32 @impossible_default(i32 %key) {
  switch i32 %key, label %never [ i32 0, label %zero  i32 1, label %one ]
never:
  unreachable
zero:
  ret i32 5
one:
  ret i32 6
}

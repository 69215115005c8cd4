; Gives the unnamed argument of an index.
; CALL pick 0 11 = 11
; CALL pick 6 0 1 2 3 4 5 66 77 = 66
; CALL pick 7 0 1 2 3 4 5 66 77 = 77
define i64 @pick(i64 %index, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %first = load ptr, ptr %copy
  %place = getelementptr i64, ptr %first, i64 %index
  %value = load i64, ptr %place
  call void @llvm.va_end.p0(ptr %list)
  ret i64 %value
}

; An unnamed pair starts in an even register, so a1 is passed over.
; CALL pair = 7
define i64 @pair() {
  %low = call i64 (i64, ...) @pick(i64 1, i128 7)
  ret i64 %low
}

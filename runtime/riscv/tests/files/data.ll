@text = private constant [6 x i8] c"a\22#\5C\FF\00"
@"odd, name" = internal global i16 -2
@list = constant {i8, ptr, ptr} {i8 1, ptr getelementptr (i8, ptr @text, i64 4), ptr @"odd, name"}
@count = global i64 0
@absent = extern_weak global i8

; CALL pick 0 = -1
; CALL pick 1 = -2
; CALL pick 100 = 0
; CALL pick 5 = 1
; CALL pick -9 = 2
define i64 @pick(i32 signext %which) {
  switch i32 %which, label %other [ i32 0, label %byte  i32 1, label %short  i32 100, label %weak ]
byte:
  %in.text = load ptr, ptr getelementptr (i8, ptr @list, i64 8)
  %b = load i8, ptr %in.text
  %wide.b = sext i8 %b to i64
  ret i64 %wide.b
short:
  %s = load i16, ptr @"odd, name"
  %wide.s = sext i16 %s to i64
  ret i64 %wide.s
weak:
  ret i64 ptrtoint (ptr @absent to i64)
other:
  %old = load i64, ptr @count
  %new = add i64 %old, 1
  store i64 %new, ptr @count
  ret i64 %new
}

; CALL copy 1 = -2
define i64 @copy(i64 %index) {
  %own = alloca [3 x ptr]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %own, ptr align 8 @list, i64 24, i1 false)
  %place = getelementptr ptr, ptr %own, i64 %index
  %next = getelementptr ptr, ptr %place, i64 1
  %address = load ptr, ptr %next
  %s = load i16, ptr %address
  %wide = sext i16 %s to i64
  ret i64 %wide
}

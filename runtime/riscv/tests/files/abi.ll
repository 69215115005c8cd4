; A pair of words is split between a7 and the stack, or aligned on the stack.
; CALL split 0 0 0 0 0 0 0 5 6 = 6
define i64 @split([7 x i64] %others, i128 %wide) {
  %high = lshr i128 %wide, 64
  %word = trunc i128 %high to i64
  ret i64 %word
}

; CALL aligned 0 0 0 0 0 0 0 0 0 1 2 3 = 2
define i64 @aligned([9 x i64] %others, i128 %wide) {
  %word = trunc i128 %wide to i64
  ret i64 %word
}

; Only the call says how an indirect call's arguments are extended.
; CALL indirect 384 = 0
define i64 @indirect(i64 %x) {
  %address = load volatile i64, ptr @pointer
  %callee = inttoptr i64 %address to ptr
  %byte = trunc i64 %x to i8
  %sum = call i64 %callee(i8 signext %byte, i8 zeroext %byte)
  ret i64 %sum
}
@pointer = global ptr @sum

; CALL sum -128 128 = 0
define i64 @sum(i8 signext %a, i8 zeroext %b) {
  %wide.a = sext i8 %a to i64
  %wide.b = zext i8 %b to i64
  %sum = add i64 %wide.a, %wide.b
  ret i64 %sum
}

; CALL unsigned -1 = 4294967295
define zeroext i32 @unsigned(i32 signext %x) {
  ret i32 %x
}

; CALL second 4 = 5
define i64 @second(i64 %x) {
  %both = call {i64, i64} @pair(i64 %x)
  %second = extractvalue {i64, i64} %both, 1
  ret i64 %second
}
define internal {i64, i64} @pair(i64 %x) {
  %next = add i64 %x, 1
  %both = insertvalue {i64, i64} {i64 0, i64 0}, i64 %next, 1
  ret {i64, i64} %both
}

; A function has the features that its attributes list.
; CALL weigh 255 3 = 32
define i64 @weigh(i64 %x, i32 signext %index) "target-features"="+64bit,+zba,+zbb,-v" {
  %ones = call i64 @llvm.ctpop.i64(i64 %x)
  %wide = zext i32 %index to i64
  %scaled = shl i64 %wide, 3
  %sum = add i64 %scaled, %ones
  ret i64 %sum
}

; CALL least 5 -6 = -6
define i64 @least(i64 %a, i64 %b) {
  %least = call i64 @llvm.smin.i64(i64 %a, i64 %b)
  ret i64 %least
}

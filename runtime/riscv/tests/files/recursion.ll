; CALL fibonacci 15 = 610
define signext i32 @fibonacci(i32 signext %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %recurse
recurse:
  %n1 = add i32 %n, -1
  %a = call signext i32 @fibonacci(i32 signext %n1)
  %n2 = add i32 %n, -2
  %b = call signext i32 @fibonacci(i32 signext %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
done:
  ret i32 %n
}

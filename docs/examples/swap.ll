; Exchanges two words, and returns their sum.
target triple = "riscv64"

define i32 @swap(ptr %pair) {
  %at = getelementptr inbounds i32, ptr %pair, i64 1
  %first = load i32, ptr %pair
  %second = load i32, ptr %at
  store i32 %second, ptr %pair
  store i32 %first, ptr %at
  %sum = add i32 %first, %second
  ret i32 %sum
}

; passes: speculate simplify

define i32 @nested(i32 %x, i1 %a, i1 %b) {
entry:
  br i1 %a, label %outer, label %join
outer:
  br i1 %b, label %left, label %right
left:
  %l = add i32 %x, 1
  br label %inner
right:
  %r = xor i32 %x, 5
  br label %inner
inner:
  %either = phi i32 [ %l, %left ], [ %r, %right ]
  br label %join
join:
  %result = phi i32 [ %either, %inner ], [ 0, %entry ]
  ret i32 %result
}

define void @short_circuit(ptr %out, i32 %x, i32 %y) {
entry:
  %a = icmp slt i32 %x, 0
  br i1 %a, label %exit, label %second
second:
  %b = icmp slt i32 %y, %x
  br i1 %b, label %write, label %exit
write:
  store i32 0, ptr %out, !notrap !{}
  br label %exit
exit:
  ret void
}

define i32 @a_load_may_trap(ptr %p, i1 %c) {
entry:
  br i1 %c, label %read, label %join
read:
  %x = load i32, ptr %p
  br label %join
join:
  %result = phi i32 [ %x, %read ], [ 0, %entry ]
  ret i32 %result
}

define i32 @unless_it_is_promised_or_within_its_object(ptr %p, ptr align 4 dereferenceable(4) %q, i1 %c) {
entry:
  br i1 %c, label %read, label %join
read:
  %x = load i32, ptr %p, !notrap !{}
  %y = load i32, ptr %q
  %sum = add i32 %x, %y
  br label %join
join:
  %result = phi i32 [ %sum, %read ], [ 0, %entry ]
  ret i32 %result
}

define i32 @a_division_costs_more_than_a_branch(i32 %x, i1 %c) "nodivtrap" {
entry:
  br i1 %c, label %divide, label %join
divide:
  %q = udiv i32 100, %x
  br label %join
join:
  %result = phi i32 [ %q, %divide ], [ 0, %entry ]
  ret i32 %result
}

; Aggregates are split into their members.
%inner = type <{ i8, i16 }>
%outer = type { i1, [2 x %inner], double }

define { double, i16 } @members(ptr %p, %outer %given, i1 %c) {
entry:
  %loaded = load %outer, ptr %p, align 8
  br i1 %c, label %then, label %join
then:
  %changed = insertvalue %outer %given, %inner <{ i8 1, i16 2 }>, 1, 1
  br label %join
join:
  %either = phi %outer [ %loaded, %entry ], [ %changed, %then ]
  %short = extractvalue %outer %either, 1, 1, 1
  %result = insertvalue { double, i16 } zeroinitializer, i16 %short, 1
  ret { double, i16 } %result
}

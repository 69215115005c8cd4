define i32 @not_dominated(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x ; error: this uses a value that is not computed on every path to it
}

define i32 @uses_itself() {
  %x = add i32 %x, 1 ; error: this uses a value that is not computed on every path to it
  ret i32 %x
}

define i32 @aggregate_not_dominated(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %pair = load { i32, i32 }, ptr null
  br label %join
join:
  %x = extractvalue { i32, i32 } %pair, 0 ; error: this uses a value that is not computed on every path to it
  ret i32 %x
}

define i64 @wrong_type(i32 %x) {
  %y = add i64 %x, 1 ; error: %x is i32, but is used as i64
  ret i64 %y
}

define void @wrong_type_before_its_definition() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ] ; error: %next is i64, but is used as i32
  %next = zext i32 %i to i64
  br label %loop
}

define i32 @wrong_result() {
  ret i64 0 ; error: expected i32, found i64
}

define float @wrong_operation(float %x) {
  %y = add float %x, %x ; error: `add` cannot take float
  ret float %y
}

define i32 @wrong_cast(i64 %x) {
  %y = zext i64 %x to i32 ; error: `zext` cannot make i32 of i64
  ret i32 %y
}

define i32 @phi_lacks_an_edge(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 1, %then ] ; error: this phi lacks a value for a block that branches to it
  ret i32 %x
}

define i32 @phi_has_a_stranger() {
entry:
  br label %join
join:
  %x = phi i32 [ 1, %entry ], [ 2, %join ] ; error: this phi has a value for a block that does not branch to it
  ret i32 %x
}

define i32 @phi_disagrees(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %x = phi i32 [ 1, %entry ], [ 2, %entry ] ; error: this phi has two different values for one block
  ret i32 %x
}

define i32 @late_phi() {
entry:
  br label %join
join:
  %x = add i32 1, 2
  %y = phi i32 [ 1, %entry ] ; error: phis must come first in their block
  ret i32 %y
}

define void @no_terminator() {
  %x = add i32 1, 2
} ; error: the block before this has no terminator

define void @back_to_the_entry() {
entry:
  br label %entry ; error: nothing may branch to the entry block
}

define i32 @undefined_value() {
  ret i32 %x ; error: %x is not defined
}

define void @undefined_block() {
  br label %nowhere ; error: %nowhere is not defined
}

define ptr @undefined_symbol() {
  ret ptr @missing ; error: @missing is not defined
}

define void @twice(i32 %x) {
  %x = add i32 1, 2 ; error: %x is defined twice
  ret void
}

@once = global i8 0
@once = global i8 1 ; error: @once is defined twice

define void @same_case(i8 %x) {
  switch i8 %x, label %end [ i8 -1, label %end  i8 255, label %end ] ; error: this switch has two cases for -1
end:
  ret void
}

define float @inexact() {
  ret float 0.1 ; error: float cannot hold 0.1 exactly
}

define void @bad_alignment(ptr %p) {
  store i8 0, ptr %p, align 3 ; error: an alignment must be a power of two, not 3
  ret void
}

define float @wrong_intrinsic(float %x) {
  %y = call float @llvm.fma.f32(float %x, float %x) ; error: @llvm.fma.f32 does not take (float, float) and give float
  ret float %y
}

define <2 x i8> @wrong_mask(<2 x i8> %x) {
  %y = shufflevector <2 x i8> %x, <2 x i8> %x, <2 x i32> <i32 0, i32 4> ; error: a mask must be a constant vector of i32, each below 4
  ret <2 x i8> %y
}

%list = type { i32, %list } ; error: the type %list contains itself
@head = global %list undef

@short = global [3 x i8] [i8 1, i8 2] ; error: [3 x i8] has more than 2 parts

define void @cut_off() {
  ret ; error: expected a type, but the file ends

define void @caller() {
  call void @callee(i32 1) ; error: the types of this call are not those of @callee
  ret void
}
define void @callee(i64 %x) {
  ret void
}

define i32 @constant_aggregate_not_dominated(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %pair = insertvalue { i32, i32 } poison, i32 1, 0
  br label %join
join:
  %x = extractvalue { i32, i32 } %pair, 0 ; error: this uses a value that is not computed on every path to it
  ret i32 %x
}

define i32 @phi_repeats_an_edge() {
  br label %next
next:
  %x = phi i32 [ 1, %0 ], [ 1, %0 ] ; error: this phi must have one value for each edge into its block
  ret i32 %x
}

define <2 x i32> @variable_in_a_constant(i32 %0) {
  ret <2 x i32> <i32 %0, i32 1> ; error: expected a constant, found %0
}

define i32 @flag_of_another_instruction(i32 %x) {
  %y = xor disjoint i32 %x, 1 ; error: this instruction cannot be `disjoint`
  ret i32 %y
}

define i32 @load_that_releases(ptr %p) {
  %x = load atomic i32, ptr %p release, align 4 ; error: a load cannot release
  ret i32 %x
}

define void @store_that_acquires(ptr %p) {
  store atomic i32 0, ptr %p acq_rel, align 4 ; error: a store cannot acquire
  ret void
}

define void @unordered_update(ptr %p) {
  cmpxchg ptr %p, i32 0, i32 1 monotonic unordered ; error: an atomic update cannot be `unordered`
  ret void
}

; Initialisers, and constant expressions.
@text = private unnamed_addr addrspace(4) constant [4 x i8] c"a\22\\\00", align 1
@record = internal addrspace(1) global { i8, <2 x half>, i64 } { i8 -1, <2 x half> <half 1.0, half 0xHC000>, i64 u0xFF00 }
@link = addrspace(1) global ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i64 2)
@nothing = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@wide = weak addrspace(1) global i128 -18446744073709551617
@bits = addrspace(1) global <4 x i1> <i1 true, i1 false, i1 true, i1 true>
@dynamic = external addrspace(3) global [0 x float], align 16
@"a \22quoted\22 name" = addrspace(3) global [8 x i32] poison
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @link to ptr)], section "llvm.metadata"

define i64 @expression() {
  ret i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) getelementptr inbounds ([8 x i32], ptr addrspace(3) @"a \22quoted\22 name", i32 0, i32 3) to ptr) to i64), i64 1)
}

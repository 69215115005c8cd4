; The flags, attributes and metadata that LLVM 22 prints.
source_filename = "modern.cl"
target datalayout = "e-p:64:64-p1:64:64-i64:64-A5-G1-ni:7:8:9"
target triple = "test-unknown-unknown"

$linked = comdat any

define linkonce_odr hidden noundef range(i32 0, 8) i32 @linked(ptr addrspace(1) noundef readonly captures(none) align 4 dereferenceable(8) %0, i8 signext %1) local_unnamed_addr #0 comdat !dbg !4 {
    #dbg_value(ptr addrspace(1) %0, !9, !DIExpression(DW_OP_plus_uconst, 4), !7)
  %3 = getelementptr inbounds nuw [2 x i32], ptr addrspace(1) %0, i64 0, i64 1, !dbg !7
  %4 = load i32, ptr addrspace(1) %3, align 4, !range !1, !invariant.load !{}, !noundef !{}, !tbaa !{}
  %5 = zext nneg i8 %1 to i32
  %6 = or disjoint i32 %4, %5
  %7 = icmp samesign ult i32 %6, 8
  tail call void @llvm.assume(i1 %7) [ "align"(ptr addrspace(1) %0, i64 4) ]
  %8 = trunc nuw nsw i32 %6 to i8
  %"odd name" = lshr exact i32 %6, 1
  ret i32 %"odd name"
}

define <2 x float> @floats(<2 x float> nofpclass(nan inf) %x, half %h) {
  %a = fmul nnan contract <2 x float> %x, splat (float 2.500000e-01)
  %b = fdiv <2 x float> %a, <float 0x3FF8000000000000, float poison>, !fpmath !2
  %c = fadd fast half %h, 0xH3C00
  %d = fptrunc afn float 0x7FF0000000000000 to bfloat
  %e = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 3, i32 0>
  %f = call nsz float @llvm.vector.reduce.fadd.v2f32(float -0.0, <2 x float> %e)
  ret <2 x float> %e
}

define void @memory(ptr %p) {
  %a = load atomic volatile i32, ptr %p syncscope("agent-one-as") acquire, align 4
  store i32 %a, ptr %p, align 4, !nontemporal !{i32 1}
  %b = atomicrmw fadd ptr %p, float 1.0 syncscope("workgroup") monotonic, align 4, !some.hint !{}
  %c = cmpxchg weak ptr %p, i32 %a, i32 0 release acquire, align 4
  fence syncscope("wavefront") seq_cst
  call void @llvm.lifetime.start.p0(ptr nonnull %p) #1
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 24, i1 true)
  ret void
}

declare void @llvm.assume(i1 noundef) #1

attributes #0 = { mustprogress memory(argmem: read) uwtable(sync) alignstack=4 "target-cpu"="test" }
attributes #1 = { nocallback nounwind }

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 0, i32 4}
!2 = !{float 2.500000e+00}
!3 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !5, producer: "a (strange) \22name)", flags: "-O2; -g")
!4 = distinct !DISubprogram(name: "linked", file: !5, line: 1, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !3)
!5 = !DIFile(filename: "modern.cl", directory: "/")
!7 = !DILocation(line: 2, column: 3, scope: !4)
!9 = !DILocalVariable(name: "p", arg: 1, scope: !4)

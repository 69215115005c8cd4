; Typed pointers, a struct that points to itself, and an attribute group that is never defined.
%node = type { i32, %node addrspace(1)* }

define void @old(%node addrspace(1)* nocapture %list, i8* %to, i8* %from) #7 {
  %link = getelementptr inbounds %node, %node addrspace(1)* %list, i32 0, i32 1
  %next = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %link
  %key = bitcast %node addrspace(1)* %next to i32 addrspace(1)*
  store i32 1, i32 addrspace(1)* %key
  call void @llvm.dbg.value(metadata i32 addrspace(1)* %key, metadata !{}, metadata !DIExpression())
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %to, i8* %from, i32 8, i32 4, i1 false) nounwind
  ret void
}

declare void @llvm.memcpy.p0i8.p0i8.i32(i8* nocapture, i8* nocapture readonly, i32, i32, i1) nounwind

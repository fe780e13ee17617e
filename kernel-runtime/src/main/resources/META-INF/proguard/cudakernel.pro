# ProGuard's rules for a program that uses CudaKernel. docs/deployment.md says how to include them.

# Native code finds the classes and members of JNA and JCuda by name, and JNA finds ours.
-keep,includecode class dev.cudakernel.**, com.sun.jna.**, jcuda.** { *; }
# They name optional modules of the JDK, and ProGuard does not know the signatures of a VarHandle.
-dontwarn dev.cudakernel.**, com.sun.jna.**, jcuda.**
-dontnote dev.cudakernel.**, com.sun.jna.**, jcuda.**

# A launcher reads the kernels' resources from its own package.
-keepnames class **Launcher

# A kernel is refused as stale if its bytecode, or a name that it uses, has changed since the build.
# No rule can find helpers without an annotation, so a class of those needs a line of your own:
#   -keep,includecode class com.example.Formula, com.example.Formula$* { *; }
-if class ** { @dev.cudakernel.CudaKernel <methods>; }
-keep,includecode class <1>, <1>$* { *; }
-if class ** { @dev.cudakernel.DeviceFunction <methods>; }
-keep,includecode class <1>, <1>$* { *; }
-if @dev.cudakernel.DeviceFunction class **
-keep,includecode class <1>, <1>$* { *; }

# The runtime reads the components of records, their @Length, and the constants of enums by reflection.
-keepattributes Record, RuntimeVisibleAnnotations, InnerClasses, EnclosingMethod, NestHost, NestMembers
-keepnames class * extends java.lang.Record
-keepnames enum *
-keepclassmembers,includecode class * extends java.lang.Record { *; }
-keepclassmembers,includecode enum * { *; }

# An exception that a kernel throws on a GPU is made again on the host, from its name.
-keepnames class * extends java.lang.Throwable
-keepclassmembers class * extends java.lang.Throwable { <init>(...); }

# A fault names its file and line.
-keepattributes SourceFile, LineNumberTable

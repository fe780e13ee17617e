plugins {
    application
}

repositories {
    mavenCentral()
    // Where "mvn install" has put CudaKernel.
    exclusiveContent {
        forRepository { mavenLocal() }
        filter { includeGroup("dev.cudakernel") }
    }
}

dependencies {
    implementation("dev.cudakernel:kernel-runtime:0.2.0")
    annotationProcessor("dev.cudakernel:kernel-processor:0.2.0")

    // Optional, and 362 MB. With NVRTC the jar holds PTX, so a GPU host needs only the driver.
    if (System.getProperty("os.name") == "Linux" && System.getProperty("os.arch") == "amd64" && !hasProperty("skipNvrtcDownload")) {
        annotationProcessor("org.bytedeco:cuda-redist:12.9-9.10-1.5.12:linux-x86_64") { isTransitive = false }
    }
}

tasks.compileJava {
    options.release = 17
    // Lets a kernel name a .cu file among the resources, and compiles again when that changes.
    options.sourcepath = files("src/main/resources")
    // A kernel holds a copy of its helpers, so a change inside another project's method counts too.
    inputs.files(configurations.compileClasspath).withNormalizer(ClasspathNormalizer::class)
}

application {
    mainClass = "com.example.App"
    applicationDefaultJvmArgs = listOf("--enable-native-access=ALL-UNNAMED")
}

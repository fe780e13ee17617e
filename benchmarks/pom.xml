<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cudakernel</groupId>
    <artifactId>cudakernel-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <description>Java kernels timed beside the same algorithms in CUDA C.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <jmh.version>1.37</jmh.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-algorithms</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-testing</artifactId>
    </dependency>
    <!-- The benchmark of decoding times the kernels of the example Llama. -->
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>examples</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Makes the reactor build the processor first. -->
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-processor</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>-Acudakernel.nvrtc=${cudakernel.nvrtc}</arg>
            <arg>-Acudakernel.arch=sm_90</arg>
          </compilerArgs>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.cudakernel</groupId>
              <artifactId>kernel-processor</artifactId>
              <version>${project.version}</version>
            </path>
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

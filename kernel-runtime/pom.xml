<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cudakernel</groupId>
    <artifactId>cudakernel-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kernel-runtime</artifactId>
  <description>Devices, slices, streams, events and launches.</description>

  <properties>
    <asm.package>dev.cudakernel.runtime.internal.asm</asm.package>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-nvrtc</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
    <!-- JCuda's POM picks its natives through properties that not every build tool resolves. -->
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>${jcuda.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.jcuda</groupId>
          <artifactId>jcuda-natives</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>${jcuda.version}</version>
      <scope>runtime</scope>
      <classifier>linux-x86_64</classifier>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>${jcuda.version}</version>
      <scope>runtime</scope>
      <classifier>windows-x86_64</classifier>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The jar of an earlier build holds ASM already, and must not be shaded again. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

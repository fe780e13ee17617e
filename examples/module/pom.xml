<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>app</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <cudakernel.version>0.2.0</cudakernel.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cudakernel</groupId>
      <artifactId>kernel-runtime</artifactId>
      <version>${cudakernel.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>app</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>dev.cudakernel</groupId>
              <artifactId>kernel-processor</artifactId>
              <version>${cudakernel.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <!-- For the module path. -->
          <execution>
            <id>modules</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <excludeArtifactIds>jcuda-natives</excludeArtifactIds>
              <outputDirectory>target/modules</outputDirectory>
            </configuration>
          </execution>
          <!-- For the class path: as modules, these two jars would have the same name. -->
          <execution>
            <id>natives</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>jcuda-natives</includeArtifactIds>
              <outputDirectory>target/natives</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Optional, and 362 MB. With NVRTC the jar holds PTX, so a GPU host needs only the driver. -->
    <profile>
      <id>nvrtc</id>
      <activation>
        <os>
          <name>Linux</name>
          <arch>amd64</arch>
        </os>
        <property>
          <name>!skipNvrtcDownload</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>org.bytedeco</groupId>
                  <artifactId>cuda-redist</artifactId>
                  <version>12.9-9.10-1.5.12</version>
                  <classifier>linux-x86_64</classifier>
                  <exclusions>
                    <exclusion>
                      <groupId>*</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                  </exclusions>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.hiptrace</groupId>
    <artifactId>hiptrace-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hiptrace-junit</artifactId>
  <description>Lets a JUnit 5 test assert on what a block of code made the GPU do.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.testRelease>22</maven.compiler.testRelease>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-bootstrap</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-replay</artifactId>
      <version>${project.version}</version>
      <!-- What only exports, reports and device tools need stays off a test's class path. -->
      <exclusions>
        <exclusion>
          <groupId>dev.hiptrace</groupId>
          <artifactId>hiptrace-gpu-tools</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.protobuf</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-csv</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.webjars.npm</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.xerial</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>5.14.5</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.hiptrace</groupId>
      <artifactId>hiptrace-gpu-tools</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests run as a user's would, under the agent that ./dev build has left in target/hiptrace. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <jvm>${project.basedir}/src/test/bin/java</jvm>
          <argLine>
            -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED
            -javaagent:../target/hiptrace/lib/hiptrace-agent.jar=out=target/hiptrace-out,overflow=wait
          </argLine>
          <properties combine.self="override"/>
          <environmentVariables>
            <JAVA_HOME>${java.home}</JAVA_HOME>
            <GPU_RUNTIME>hip</GPU_RUNTIME>
            <HIP_VERSION>6.3.3</HIP_VERSION>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

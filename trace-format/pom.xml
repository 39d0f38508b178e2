<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.hiptrace</groupId>
    <artifactId>hiptrace-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hiptrace-trace-format</artifactId>
  <description>Reads hiptrace traces.</description>

  <dependencies>
    <!-- Only the agent writes; reading needs no other jar. -->
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-queue</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>quarry</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gfs-chunkserver</artifactId>
  <description>Chunks on local disks, their replication and their checksums.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>gfs-client</artifactId>
    </dependency>
  </dependencies>
</project>

package dev.quarry.consensus.disk;

import java.util.Properties;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteOptions;

/** RocksDB's tuning, which must stay open for as long as a database that uses it. */
final class DatabaseOptions implements AutoCloseable {
  static {
    RocksDB.loadLibrary();
  }

  final DBOptions database;
  final ColumnFamilyOptions family;

  /** The Raft log is the write-ahead log. */
  final WriteOptions write = new WriteOptions().setDisableWAL(true);

  private final LRUCache blockCache;
  private final BloomFilter filter = new BloomFilter(10);

  DatabaseOptions(long blockCacheBytes) {
    blockCache = new LRUCache(blockCacheBytes, 2, false, 0.5);
    database =
        new DBOptions()
            .setCreateIfMissing(true)
            .setCreateMissingColumnFamilies(true)
            // With no log of its own, only this keeps the families of a checkpoint in step.
            .setAtomicFlush(true)
            .setAvoidFlushDuringShutdown(true)
            .setAllowConcurrentMemtableWrite(false)
            .setAllowFAllocate(false)
            .setMaxOpenFiles(512)
            .setMaxFileOpeningThreads(1)
            .setStatsDumpPeriodSec(0)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL);
    family =
        ColumnFamilyOptions.getColumnFamilyOptionsFromProps(deletedRowLimits())
            .setWriteBufferSize(64 << 20)
            .setMemtablePrefixBloomSizeRatio(0.01)
            .setMemtableWholeKeyFiltering(true)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setTableFormatConfig(
                // Indexes and filters are paged through the cache, so memory does not grow with
                // rows.
                new BlockBasedTableConfig()
                    .setBlockCache(blockCache)
                    .setFilterPolicy(filter)
                    .setIndexType(IndexType.kTwoLevelIndexSearch)
                    .setPartitionFilters(true)
                    .setCacheIndexAndFilterBlocks(true)
                    .setPinL0FilterAndIndexBlocksInCache(true));
  }

  /** Flushes and compacts runs of deleted rows away. The Java API has no setters for these. */
  private static Properties deletedRowLimits() {
    Properties limits = new Properties();
    limits.setProperty("memtable_op_scan_flush_trigger", "20000");
    limits.setProperty(
        "table_properties_collectors",
        "{{id=CompactOnDeletionCollector;window_size=20000;deletion_trigger=15000}}");
    return limits;
  }

  @Override
  public void close() {
    write.close();
    family.close();
    database.close();
    filter.close();
    blockCache.close();
  }
}

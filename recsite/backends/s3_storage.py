from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):
    """Behaves as the data folder does, so that no other code needs to know which is in use."""

    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {
            "file_overwrite": False,
            # A download larger than this waits on disk, not in memory.
            "max_memory_size": 16 * 2**20,
            "client_config": Config(
                connect_timeout=5,
                retries={"mode": "standard"},
                s3={"addressing_style": "path"},
                # Not every S3-compatible server knows the newer checksums.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        }

"""Everything, in about 25 minutes. Each part also runs alone, such as `python -m benchmarks.library`."""

from benchmarks import classroom, files, library, pages

library.main([])
pages.main([])
files.main([])
classroom.main()

from sqator.cli.main import main

raise SystemExit(main())

from trueaim.cli import main

raise SystemExit(main())

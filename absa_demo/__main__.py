from absa_demo.cli import main

raise SystemExit(main())

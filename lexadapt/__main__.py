from lexadapt.cli import main

main()

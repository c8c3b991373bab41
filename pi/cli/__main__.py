from pi.cli import main

main(prog_name="tableside")

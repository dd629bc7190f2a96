! One failure for each argument. The comments mark lines for the tests.
module grid
contains
    subroutine relax(cells, at)
        real, pointer :: cells(:)
        integer :: at
        cells(at) = 1.0 ! mark: write
    end subroutine
end module

program solver
    use grid
    real, pointer :: cells(:) => null()
    character(16) :: bug
    call get_command_argument(1, bug)
    if (bug == 'open') open (10, file='no such file', status='old') ! mark: open
    if (bug == 'abort') call abort() ! mark: abort
    if (bug == 'bounds') allocate (cells(2))
    call relax(cells, 3) ! mark: call
end program

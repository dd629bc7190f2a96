module scaling
contains
  subroutine stretch(length, factor)
    real, intent(inout) :: length
    real, intent(in), optional :: factor
    length = length * factor ! CULPRIT
  end subroutine
end module

program main
  use scaling
  real :: length
  length = command_argument_count()
  call stretch(length)
  print *, length
end program

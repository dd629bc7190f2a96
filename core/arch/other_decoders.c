// Capstone's static library pulls in every processor that it knows, and relocating their tables would take each report
// over a millisecond. These stand in for the ones that are never opened, under the names of Capstone 4 and 5.

#define LEAVE_OUT(processor)                                                                                           \
    const char processor##_global_init = 0;                                                                            \
    const char processor##_option = 0

#if defined(__x86_64__)
LEAVE_OUT(AArch64);
#else
LEAVE_OUT(X86);
#endif
LEAVE_OUT(ARM);
LEAVE_OUT(BPF);
LEAVE_OUT(EVM);
LEAVE_OUT(M680X);
LEAVE_OUT(M68K);
LEAVE_OUT(MOS65XX);
LEAVE_OUT(Mips);
LEAVE_OUT(PPC);
LEAVE_OUT(RISCV);
LEAVE_OUT(SH);
LEAVE_OUT(Sparc);
LEAVE_OUT(SystemZ);
LEAVE_OUT(TMS320C64x);
LEAVE_OUT(TRICORE);
LEAVE_OUT(WASM);
LEAVE_OUT(XCore);

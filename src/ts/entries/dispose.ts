// Lets the declarations name `Symbol.dispose` in programs whose `lib` lacks it; where it has it, the two merge.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

export {};

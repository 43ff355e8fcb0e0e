//! The compiler's commonest errors, each with a beginner's words for it.

/// The first row whose expression matches a message explains it. `$1` is what the first group
/// matched. They are gcc's words, and clang's where those differ.
pub const EXPLANATIONS: &[(&str, &str)] = &[
    (
        r"loop initial declarations|variable declaration in for loop",
        "This lab's version of C does not let you declare a variable inside for (...). Declare it \
         at the top of the function.",
    ),
    (
        r"mixed declarations and code|mixing declarations and code",
        "In this lab's version of C, declarations come first in a block. Move this one above the \
         statements.",
    ),
    (
        r"variable length array",
        "In this lab's version of C, an array's size has to be a constant, such as 100 or a name \
         from #define.",
    ),
    (
        r"C\+\+ style comments",
        "This lab's version of C has no // comments. Write /* ... */.",
    ),
    (
        r"does not support the '%lf'",
        "In this lab's version of C, printf prints a double with %f. Only scanf needs %lf.",
    ),
    (
        r"^missing separator",
        "make cannot read this line. A command has to start with a tab, and not with spaces.",
    ),
    (r"empty translation unit", "The file has no code in it."),
    (
        r"^(iostream|bits/stdc\+\+\.h|cstdio): No such file",
        "This is a header of C++, and the lab is in C. Use <stdio.h>, printf and scanf.",
    ),
    (
        r"^(conio|windows)\.h: No such file",
        "<$1.h> exists only on Windows. Take it out, with the functions that come from it.",
    ),
    (
        r"^'?([^ :']+)(?:: No such file|' file not found)",
        "There is no header called $1. Check its spelling, and hand it in if it is your own.",
    ),
    (
        r"(?:function '|reference to [`'])([fs]?scanf|[fs]?printf|fopen|str\w+)_s'",
        "${1}_s comes with Microsoft's compiler, and gcc does not have it. Use $1.",
    ),
    (
        r"^expected (?:',' or )?';'",
        "A semicolon is missing here, or at the end of the line before.",
    ),
    (
        r"^expected declaration or statement at end of input|^expected '\}'(?: at end of input)?$",
        "The file ends before every { has its }. Indent your code to see which block is not \
         closed.",
    ),
    (
        r"^expected identifier or '\('|^expected declaration specifiers|data definition has no type",
        "This stands outside any function. Look above it for a } too many, or a ; after a \
         function's heading.",
    ),
    (
        r"^expected '=', ',', ';'",
        "This declaration does not end properly. Look here, and on the line before, for a missing \
         ; or comma, or a misspelt type.",
    ),
    (
        r"^expected '([()\]])'",
        "A $1 is missing on this line. Check that the brackets pair up.",
    ),
    (
        r"'else' without a previous 'if'|^expected '\}' before 'else'",
        "This else belongs to no if. Look for a ; just after if (...) or its }, or for several \
         statements after the if with no { } around them.",
    ),
    (
        r"^expected expression",
        "A value is missing here, or something stands where a value should. Check the operators, \
         commas and quotes.",
    ),
    (
        r"missing terminating (.) character",
        "A $1 is opened on this line and never closed.",
    ),
    (
        r"unterminated comment",
        "This comment never ends. Close it with */.",
    ),
    (
        r"^'(\w+)' undeclared.*did you mean '(\w+)'",
        "Nothing called $1 is declared here. Did you mean $2?",
    ),
    (
        r"^(?:'(\w+)' undeclared|use of undeclared identifier '(\w+)')",
        "Nothing called $1$2 is declared here. Check its spelling and capitals, and that it is \
         declared above, in this block or one around it.",
    ),
    (
        r"^unknown type name '(\w+)'",
        "$1 is not a type that C knows here. Check its spelling, and whether it needs a header.",
    ),
    (
        r"(?:implicit declaration of|undeclared) (?:library )?function '(\w+)'",
        "$1 is called before it is declared. Check its spelling, #include its header, or put your \
         own function above this call.",
    ),
    (
        r"undefined reference to [`']main'",
        "There is no function called main, which is where a program starts, or it is marked static.",
    ),
    (
        r"undefined reference to [`'](\w+)'",
        "$1 is used, but no definition of it was found. Check its spelling, that you wrote one in a file that is compiled, and that it is not marked static or inline.",
    ),
    (
        r"^(?:redefinition|redeclaration|multiple definition) of [`'](\w+)'",
        "$1 is defined twice. Keep one, or give the other a new name. What a header defines is defined again in each file that includes it.",
    ),
    (
        r"conflicting types for '(\w+)'",
        "$1 does not match its earlier declaration or use. A function has to be declared, with the \
         same types, before its first call, and cannot share a name with the library's.",
    ),
    (
        r"too (few|many) arguments to function '(\w+)'",
        "This call gives $2 too $1 arguments.",
    ),
    (
        r"^lvalue required as left operand",
        "Only a variable can stand left of =. To compare, write ==.",
    ),
    (
        r"assignment to expression with array type",
        "An array cannot be given a value with =. Copy its elements, or use strcpy for a string.",
    ),
    (
        r"invalid operands to binary %",
        "% works only on whole numbers, and one of these is not.",
    ),
    (
        r"subscripted value is n",
        "What stands before [ ] here is not an array.",
    ),
    (
        r"array subscript is not an integer",
        "An index has to be a whole number, and this one is not.",
    ),
    (
        r"format '(%\w+)' expects argument of type '[^']* \*', but argument (\d+) has type '[^*']*'",
        "$1 needs an address, and argument $2 is a value. In scanf, put & before a variable.",
    ),
    (
        r"format '(%\w+)' expects argument of type '([^']*)', but argument (\d+) has type '([^']*)'",
        "$1 is for the type $2, but argument $3 has the type $4. Make the two agree.",
    ),
    (
        r"expects a matching|too many arguments for format",
        "The format and its arguments do not pair up. Each % needs one argument.",
    ),
    (
        r"unused (variable|parameter) '(\w+)'",
        "The $1 $2 is never used. Use it, or take it out.",
    ),
    (
        r"'(\w+)' set but not used",
        "$1 is given a value that nothing reads. Use it, or take it out.",
    ),
    (
        r"'(\w+)' (?:is|may be) used uninitialized",
        "$1 may be read before it has a value. Give it one first.",
    ),
    (
        r"no effect|value computed is not used",
        "Part of this line works out a value and does nothing with it. Look for a missing =, or a \
         lone name in for (...).",
    ),
    (
        r"return type of 'main' is not",
        "main has to return an int: write int main(void).",
    ),
    (
        r"control reaches end of non-void",
        "The function that ends here can finish without a return. Return a value on every path.",
    ),
    (
        r"assignment used as truth value",
        "This condition gives a variable a value with =. To compare, write ==.",
    ),
    (
        r"comparisons like 'X<=Y<=Z'",
        "C does not chain comparisons. Write a < b && b < c.",
    ),
    (
        r"'&&' within '\|\|'",
        "This condition mixes && and ||. Add parentheses to say which comes first.",
    ),
    (
        r"clause does not guard",
        "Only the first statement after this belongs to it, whatever the indent says. Put { } \
         around them, and look for a stray ;.",
    ),
    (
        r"character constant too long|multi-character character constant",
        "Single quotes hold one character, such as 'a' or '\\n'. Text needs double quotes.",
    ),
    (
        r"makes (?:pointer from integer|integer from pointer)|between pointer and integer",
        "A single value and an array or pointer are mixed up here. Check each &, * and [ ], and \
         'a' against \"a\".",
    ),
    (
        r"different signedness",
        "This compares a signed number with an unsigned one, such as what strlen gives. Keep that \
         in an int first.",
    ),
];

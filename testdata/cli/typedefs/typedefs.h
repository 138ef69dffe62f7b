/* Each role, on a parameter whose type hides behind typedefs. */
#include <stddef.h>
typedef enum { OK } status;
typedef char letter;
typedef letter *text;
typedef const letter *const_text;
typedef void nothing;
typedef nothing *bytes;
typedef size_t length;
typedef length *length_ptr;
typedef unsigned char octet;
typedef void (*visit)(const_text name, bytes data);
status in(const_text string, const_text *strings, length n, bytes image, octet *slice, length size);
status out(text *string, bytes *address, length_ptr number);
status buffer(text string, length n, octet *array);
status list(text chars, length_ptr n);
status raw_list(bytes data, length_ptr n);
status view(const_text *chars, length_ptr n);
status raw_view(bytes *data, length_ptr n);
status size_of(int id, length_ptr n);
status sized(int id, text chars);
status pinned(bytes *memory, length size, bytes either, bytes *args);
status walk(visit callback, bytes data);
const octet *name(void);

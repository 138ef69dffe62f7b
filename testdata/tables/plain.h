// One entry of each common form.
Z_FN(zOpen, z_ctx *, const char *, unsigned int)
Z_FN(zRead, z_ctx, void *,
     size_t, bool *)
Z_FN(zFlush)
Z_OPT(zWalk, z_ctx, int (*)(z_props *, void *), ...)
Z_STR(zText, z_status)

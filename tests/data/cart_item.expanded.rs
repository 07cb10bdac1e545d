/**The primary key of `CartItem`.

- Partition key: `AccountID#{account}`
- Sort key: `#{status}#{created_at:010}#ItemSKU#{sku}`*/
pub struct CartItemKey {
    ///The `{account}` part.
    pub account: String,
    ///The `{status}` part.
    pub status: Status,
    ///The `{created_at}` part.
    pub created_at: u64,
    ///The `{sku}` part.
    pub sku: String,
}
///The fields of `CartItem`, for conditions and updates. `CartItem::fields()` gives them.
pub struct CartItemFields {
    ///Stored only in keys. Only `modify` changes it, moving the item.
    pub account: ::dynamo_model::__private::Field<
        CartItem,
        String,
        ::dynamo_model::__private::form::KeyOnly,
        ::dynamo_model::__private::access::InPrimaryKey,
    >,
    ///Stored only in keys. Only `modify` changes it, moving the item.
    pub status: ::dynamo_model::__private::Field<
        CartItem,
        Status,
        ::dynamo_model::__private::form::KeyOnly,
        ::dynamo_model::__private::access::InPrimaryKey,
    >,
    ///Stored only in keys. Only `modify` changes it, moving the item.
    pub created_at: ::dynamo_model::__private::Field<
        CartItem,
        u64,
        ::dynamo_model::__private::form::KeyOnly,
        ::dynamo_model::__private::access::InPrimaryKey,
    >,
    ///Stored only in keys. Only `modify` changes it, moving the item.
    pub sku: ::dynamo_model::__private::Field<
        CartItem,
        String,
        ::dynamo_model::__private::form::KeyOnly,
        ::dynamo_model::__private::access::InPrimaryKey,
    >,
    ///Stored only in keys.
    pub order_id: ::dynamo_model::__private::Field<
        CartItem,
        Option<String>,
        ::dynamo_model::__private::form::KeyOnly,
        ::dynamo_model::__private::access::Settable,
    >,
    ///Stored in the attribute `Item_Name`.
    pub name: ::dynamo_model::__private::Field<
        CartItem,
        String,
        ::dynamo_model::__private::form::Direct,
        ::dynamo_model::__private::access::Settable,
    >,
    ///Stored in the attribute `Quantity`.
    pub quantity: ::dynamo_model::__private::Field<
        CartItem,
        u32,
        ::dynamo_model::__private::form::Direct,
        ::dynamo_model::__private::access::Settable,
    >,
}
impl ::core::marker::Copy for CartItemFields {}
#[automatically_derived]
impl ::core::clone::Clone for CartItemFields {
    fn clone(&self) -> Self {
        *self
    }
}
/**A key condition for the `CartItem` items in one partition of the table.

- Partition key: `AccountID#{account}`
- Sort key: `#{status}#{created_at:010}#ItemSKU#{sku}`

`S` names the sort part that can be given next.*/
#[must_use = "a key condition does nothing until it is passed to `Db::query`"]
pub struct CartItemPrimary<S>(
    ::dynamo_model::__private::KeyCondition,
    ::core::marker::PhantomData<S>,
);
/**A key condition for the `CartItem` items in one partition of the index `Search_Items`.

- Partition key: `ItemSKU#{sku}`
- Sort key: `#{status}#{created_at:010}#ItemSKU#{sku}`

`S` names the sort part that can be given next.*/
#[must_use = "a key condition does nothing until it is passed to `Db::query`"]
pub struct CartItemBySku<S>(
    ::dynamo_model::__private::KeyCondition,
    ::core::marker::PhantomData<S>,
);
/**A key condition for the `CartItem` items in one partition of the index `Search_By_OrderID`.

- Partition key: `AccountID#{account}`
- Sort key: `{order_id}`

`S` names the sort part that can be given next.*/
#[must_use = "a key condition does nothing until it is passed to `Db::query`"]
pub struct CartItemByOrder<S>(
    ::dynamo_model::__private::KeyCondition,
    ::core::marker::PhantomData<S>,
);
///The states of a key condition on `CartItem`. Each names the sort part that comes next.
pub mod cart_item_key_states {
    ///The next part of the sort key is `status`.
    pub struct NeedsStatus;
    ///The next part of the sort key is `created_at`.
    pub struct NeedsCreatedAt;
    ///The next part of the sort key is `sku`.
    pub struct NeedsSku;
    ///The next part of the sort key is `order_id`.
    pub struct NeedsOrderId;
}
#[allow(unused_qualifications, clippy::too_many_arguments)]
const _: () = {
    use ::dynamo_model::__private as __p;
    use ::dynamo_model::__private::ViaSerde as _;
    impl CartItem {
        /**The primary key with these parts.

- Partition key: `AccountID#{account}`
- Sort key: `#{status}#{created_at:010}#ItemSKU#{sku}`*/
        pub fn key(
            account: impl __p::Arg<String>,
            status: impl __p::Arg<Status>,
            created_at: impl __p::Arg<u64>,
            sku: impl __p::Arg<String>,
        ) -> CartItemKey {
            CartItemKey {
                account: __p::Arg::into_value(account),
                status: __p::Arg::into_value(status),
                created_at: __p::Arg::into_value(created_at),
                sku: __p::Arg::into_value(sku),
            }
        }
        ///The typed fields, for conditions and updates.
        pub const fn fields() -> CartItemFields {
            CartItemFields {
                account: __p::Field::in_key(0, <String as __p::KeyField>::to_part),
                status: __p::Field::in_key(1, <Status as __p::KeyField>::to_part),
                created_at: __p::Field::in_key(2, <u64 as __p::KeyField>::to_part),
                sku: __p::Field::in_key(3, <String as __p::KeyField>::to_part),
                order_id: __p::Field::in_key(
                    4,
                    <Option<String> as __p::KeyField>::to_part,
                ),
                name: __p::Field::new(5, __p::Probe::<String>::encode),
                quantity: __p::Field::new(6, __p::Probe::<u32>::encode),
            }
        }
        /**Selects the `CartItem` items in one partition of the table.

- Partition key: `AccountID#{account}`
- Sort key: `#{status}#{created_at:010}#ItemSKU#{sku}`*/
        pub fn primary(
            account: impl __p::PartArg<String>,
        ) -> CartItemPrimary<cart_item_key_states::NeedsStatus> {
            CartItemPrimary(
                __p::KeyCondition::on(::core::option::Option::None)
                    .is(0, __p::PartArg::as_part(&account)),
                ::core::marker::PhantomData,
            )
        }
        /**Selects the `CartItem` items in one partition of the index `Search_Items`.

- Partition key: `ItemSKU#{sku}`
- Sort key: `#{status}#{created_at:010}#ItemSKU#{sku}`*/
        pub fn by_sku(
            sku: impl __p::PartArg<String>,
        ) -> CartItemBySku<cart_item_key_states::NeedsStatus> {
            CartItemBySku(
                __p::KeyCondition::on(::core::option::Option::Some(0))
                    .is(3, __p::PartArg::as_part(&sku)),
                ::core::marker::PhantomData,
            )
        }
        /**Selects the `CartItem` items in one partition of the index `Search_By_OrderID`.

- Partition key: `AccountID#{account}`
- Sort key: `{order_id}`*/
        pub fn by_order(
            account: impl __p::PartArg<String>,
        ) -> CartItemByOrder<cart_item_key_states::NeedsOrderId> {
            CartItemByOrder(
                __p::KeyCondition::on(::core::option::Option::Some(1))
                    .is(0, __p::PartArg::as_part(&account)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl __p::Entity for CartItem {
        type Table = Retail;
        type Key = CartItemKey;
        const DEF: &'static __p::EntityDef = &__p::EntityDef {
            name: "CartItem",
            type_name: ::core::option::Option::None,
            shared_keys: false,
            pk: __p::Template {
                text: "AccountID#{account}",
                head: "AccountID#",
                parts: &[
                    __p::Placeholder {
                        field: 0usize,
                        format: __p::Format::Default,
                        descending: false,
                        tail: "",
                    },
                ],
            },
            sk: ::core::option::Option::Some(__p::Template {
                text: "#{status}#{created_at:010}#ItemSKU#{sku}",
                head: "#",
                parts: &[
                    __p::Placeholder {
                        field: 1usize,
                        format: __p::Format::Default,
                        descending: false,
                        tail: "#",
                    },
                    __p::Placeholder {
                        field: 2usize,
                        format: __p::Format::Padded(10u8),
                        descending: false,
                        tail: "#ItemSKU#",
                    },
                    __p::Placeholder {
                        field: 3usize,
                        format: __p::Format::Default,
                        descending: false,
                        tail: "",
                    },
                ],
            }),
            indexes: &[
                __p::EntityIndex {
                    method: "by_sku",
                    name: "Search_Items",
                    global: true,
                    pk: &[
                        __p::Template {
                            text: "ItemSKU#{sku}",
                            head: "ItemSKU#",
                            parts: &[
                                __p::Placeholder {
                                    field: 3usize,
                                    format: __p::Format::Default,
                                    descending: false,
                                    tail: "",
                                },
                            ],
                        },
                    ],
                    sk: &[
                        __p::Template {
                            text: "#{status}#{created_at:010}#ItemSKU#{sku}",
                            head: "#",
                            parts: &[
                                __p::Placeholder {
                                    field: 1usize,
                                    format: __p::Format::Default,
                                    descending: false,
                                    tail: "#",
                                },
                                __p::Placeholder {
                                    field: 2usize,
                                    format: __p::Format::Padded(10u8),
                                    descending: false,
                                    tail: "#ItemSKU#",
                                },
                                __p::Placeholder {
                                    field: 3usize,
                                    format: __p::Format::Default,
                                    descending: false,
                                    tail: "",
                                },
                            ],
                        },
                    ],
                    when: ::core::option::Option::None,
                },
                __p::EntityIndex {
                    method: "by_order",
                    name: "Search_By_OrderID",
                    global: false,
                    pk: &[
                        __p::Template {
                            text: "AccountID#{account}",
                            head: "AccountID#",
                            parts: &[
                                __p::Placeholder {
                                    field: 0usize,
                                    format: __p::Format::Default,
                                    descending: false,
                                    tail: "",
                                },
                            ],
                        },
                    ],
                    sk: &[
                        __p::Template {
                            text: "{order_id}",
                            head: "",
                            parts: &[
                                __p::Placeholder {
                                    field: 4usize,
                                    format: __p::Format::Default,
                                    descending: false,
                                    tail: "",
                                },
                            ],
                        },
                    ],
                    when: ::core::option::Option::None,
                },
            ],
            fields: &[
                __p::FieldDef {
                    part: ::core::option::Option::Some(<String as __p::KeyField>::PART),
                    ..__p::FieldDef::new(
                        "account",
                        "String",
                        "account",
                        __p::Stored::KeyOnly,
                    )
                },
                __p::FieldDef {
                    part: ::core::option::Option::Some(<Status as __p::KeyField>::PART),
                    ..__p::FieldDef::new(
                        "status",
                        "Status",
                        "status",
                        __p::Stored::KeyOnly,
                    )
                },
                __p::FieldDef {
                    part: ::core::option::Option::Some(<u64 as __p::KeyField>::PART),
                    ..__p::FieldDef::new(
                        "created_at",
                        "u64",
                        "created_at",
                        __p::Stored::KeyOnly,
                    )
                },
                __p::FieldDef {
                    part: ::core::option::Option::Some(<String as __p::KeyField>::PART),
                    ..__p::FieldDef::new("sku", "String", "sku", __p::Stored::KeyOnly)
                },
                __p::FieldDef {
                    part: ::core::option::Option::Some(
                        <Option<String> as __p::KeyField>::PART,
                    ),
                    ..__p::FieldDef::new(
                        "order_id",
                        "Option<String>",
                        "order_id",
                        __p::Stored::KeyOnly,
                    )
                },
                __p::FieldDef::new(
                    "name",
                    "String",
                    "Item_Name",
                    __p::Probe::<String>::STORED.optional(__p::Probe::<String>::OPTIONAL),
                ),
                __p::FieldDef::new(
                    "quantity",
                    "u32",
                    "Quantity",
                    __p::Probe::<u32>::STORED.optional(__p::Probe::<u32>::OPTIONAL),
                ),
            ],
            markers: &[],
        };
        fn model() -> &'static __p::Model {
            static MODEL: __p::OnceLock<__p::Model> = __p::OnceLock::new();
            MODEL.get_or_init(__p::Model::of::<Self>)
        }
        fn to_key(&self) -> Self::Key {
            CartItemKey {
                account: <String as __p::KeyField>::duplicate(&self.account),
                status: <Status as __p::KeyField>::duplicate(&self.status),
                created_at: <u64 as __p::KeyField>::duplicate(&self.created_at),
                sku: <String as __p::KeyField>::duplicate(&self.sku),
            }
        }
        fn encode<__S: __p::Sink>(
            &self,
            __out: &mut __p::Writer<'_, __S>,
        ) -> __p::Result<()> {
            __p::Writer::field(__out, 5, &self.name, __p::Probe::<String>::encode)?;
            __p::Writer::field(__out, 6, &self.quantity, __p::Probe::<u32>::encode)?;
            __out
                .keys(
                    &|__field| match __field {
                        0 => <String as __p::KeyField>::to_part(&self.account),
                        1 => <Status as __p::KeyField>::to_part(&self.status),
                        2 => <u64 as __p::KeyField>::to_part(&self.created_at),
                        3 => <String as __p::KeyField>::to_part(&self.sku),
                        4 => <Option<String> as __p::KeyField>::to_part(&self.order_id),
                        _ => ::core::option::Option::None,
                    },
                )
        }
        #[inline]
        fn decode<'de, __S: __p::Source<'de>>(
            __row: &mut __p::Row<'de, __S>,
        ) -> __p::Result<Self> {
            let mut __slot5 = ::core::option::Option::None;
            let mut __slot6 = ::core::option::Option::None;
            while let ::core::option::Option::Some(__field) = __row.next_field()? {
                match __field {
                    5 => {
                        __slot5 = ::core::option::Option::Some(
                            __p::Row::value(__row, __p::Probe::<String>::decode)?,
                        );
                    }
                    6 => {
                        __slot6 = ::core::option::Option::Some(
                            __p::Row::value(__row, __p::Probe::<u32>::decode)?,
                        );
                    }
                    _ => __row.skip()?,
                }
            }
            let __entity = Self {
                account: <String as __p::KeyField>::resolve(
                    __row,
                    0,
                    ::core::option::Option::None,
                )?,
                status: <Status as __p::KeyField>::resolve(
                    __row,
                    1,
                    ::core::option::Option::None,
                )?,
                created_at: <u64 as __p::KeyField>::resolve(
                    __row,
                    2,
                    ::core::option::Option::None,
                )?,
                sku: <String as __p::KeyField>::resolve(
                    __row,
                    3,
                    ::core::option::Option::None,
                )?,
                order_id: <Option<
                    String,
                > as __p::KeyField>::resolve(__row, 4, ::core::option::Option::None)?,
                name: {
                    let __found = __p::Row::found(
                        __row,
                        5,
                        __slot5,
                        __p::Probe::<String>::decode,
                    )?;
                    __p::Row::finish(__row, 5, __found, __p::Probe::<String>::absent)?
                },
                quantity: {
                    let __found = __p::Row::found(
                        __row,
                        6,
                        __slot6,
                        __p::Probe::<u32>::decode,
                    )?;
                    __p::Row::finish(__row, 6, __found, __p::Probe::<u32>::absent)?
                },
            };
            ::core::result::Result::Ok(__entity)
        }
    }
    impl __p::Locate for CartItem {
        type Entity = Self;
        const IN_HAND: ::core::primitive::bool = true;
        fn part(
            &self,
            __field: ::core::primitive::usize,
        ) -> ::core::option::Option<__p::Part<'_>> {
            match __field {
                0 => <String as __p::KeyField>::to_part(&self.account),
                1 => <Status as __p::KeyField>::to_part(&self.status),
                2 => <u64 as __p::KeyField>::to_part(&self.created_at),
                3 => <String as __p::KeyField>::to_part(&self.sku),
                4 => <Option<String> as __p::KeyField>::to_part(&self.order_id),
                _ => ::core::option::Option::None,
            }
        }
    }
    impl CartItemKey {
        /**The stored partition key, `AccountID#{account}`.

# Errors

`InvalidKey` if a part does not fit its format, or the key is empty or too long.*/
        pub fn pk(&self) -> __p::Result<__p::KeyValue> {
            __p::compose(self, 0usize)
        }
        /**The stored sort key, `#{status}#{created_at:010}#ItemSKU#{sku}`.

# Errors

`InvalidKey` if a part does not fit its format, or the key is empty or too long.*/
        pub fn sk(&self) -> __p::Result<__p::KeyValue> {
            __p::compose(self, 1usize)
        }
        /**Reads the parts of a stored key.

# Errors

`InvalidKey` if it does not fit the templates.*/
        pub fn parse(
            pk: impl ::core::convert::Into<__p::KeyValue>,
            sk: impl ::core::convert::Into<__p::KeyValue>,
        ) -> __p::Result<Self> {
            __p::parse(
                ::core::convert::Into::into(pk),
                ::core::option::Option::Some(::core::convert::Into::into(sk)),
            )
        }
    }
    impl __p::Locate for CartItemKey {
        type Entity = CartItem;
        fn part(
            &self,
            __field: ::core::primitive::usize,
        ) -> ::core::option::Option<__p::Part<'_>> {
            match __field {
                0 => <String as __p::KeyField>::to_part(&self.account),
                1 => <Status as __p::KeyField>::to_part(&self.status),
                2 => <u64 as __p::KeyField>::to_part(&self.created_at),
                3 => <String as __p::KeyField>::to_part(&self.sku),
                _ => ::core::option::Option::None,
            }
        }
    }
    impl __p::EntityKey for CartItemKey {
        fn from_parts(__parts: &__p::KeyParts<'_>) -> __p::Result<Self> {
            ::core::result::Result::Ok(CartItemKey {
                account: __parts.get(0usize, <String as __p::KeyField>::from_part)?,
                status: __parts.get(1usize, <Status as __p::KeyField>::from_part)?,
                created_at: __parts.get(2usize, <u64 as __p::KeyField>::from_part)?,
                sku: __parts.get(3usize, <String as __p::KeyField>::from_part)?,
            })
        }
    }
    impl ::core::clone::Clone for CartItemKey {
        fn clone(&self) -> Self {
            CartItemKey {
                account: <String as __p::KeyField>::duplicate(&self.account),
                status: <Status as __p::KeyField>::duplicate(&self.status),
                created_at: <u64 as __p::KeyField>::duplicate(&self.created_at),
                sku: <String as __p::KeyField>::duplicate(&self.sku),
            }
        }
    }
    impl ::core::fmt::Debug for CartItemKey {
        fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            __p::key_debug(self, "CartItemKey", __f)
        }
    }
    impl ::core::cmp::PartialEq for CartItemKey {
        fn eq(&self, __other: &Self) -> ::core::primitive::bool {
            __p::key_eq(self, __other)
        }
    }
    impl ::core::cmp::Eq for CartItemKey {}
    impl ::core::hash::Hash for CartItemKey {
        fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
            __p::key_hash(self, __state)
        }
    }
    impl CartItemPrimary<cart_item_key_states::NeedsStatus> {
        ///Keeps the items whose `{status}` is `value`.
        pub fn status(
            self,
            value: impl __p::PartArg<Status>,
        ) -> CartItemPrimary<cart_item_key_states::NeedsCreatedAt> {
            CartItemPrimary(
                self.0.is(1, __p::PartArg::as_part(&value)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{status}` is in `range`.
        pub fn status_in(
            self,
            range: impl __p::PartRange<Status>,
        ) -> CartItemPrimary<__p::Complete> {
            CartItemPrimary(
                self.0.within(1, __p::PartRange::ends(&range)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{status}` starts with `prefix`.
        pub fn status_starts_with(
            self,
            prefix: impl __p::PrefixArg<Status>,
        ) -> CartItemPrimary<__p::Complete> {
            CartItemPrimary(
                self.0.starting_with(1, __p::PrefixArg::as_prefix(&prefix)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl CartItemPrimary<cart_item_key_states::NeedsCreatedAt> {
        ///Keeps the items whose `{created_at:010}` is `value`.
        pub fn created_at(
            self,
            value: impl __p::PartArg<u64>,
        ) -> CartItemPrimary<cart_item_key_states::NeedsSku> {
            CartItemPrimary(
                self.0.is(2, __p::PartArg::as_part(&value)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{created_at:010}` is in `range`.
        pub fn created_at_in(
            self,
            range: impl __p::PartRange<u64>,
        ) -> CartItemPrimary<__p::Complete> {
            CartItemPrimary(
                self.0.within(2, __p::PartRange::ends(&range)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl CartItemPrimary<cart_item_key_states::NeedsSku> {
        ///Keeps the items whose `{sku}` is `value`.
        pub fn sku(
            self,
            value: impl __p::PartArg<String>,
        ) -> CartItemPrimary<__p::Complete> {
            CartItemPrimary(
                self.0.is(3, __p::PartArg::as_part(&value)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{sku}` is in `range`.
        pub fn sku_in(
            self,
            range: impl __p::PartRange<String>,
        ) -> CartItemPrimary<__p::Complete> {
            CartItemPrimary(
                self.0.within(3, __p::PartRange::ends(&range)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{sku}` starts with `prefix`.
        pub fn sku_starts_with(
            self,
            prefix: impl __p::PrefixArg<String>,
        ) -> CartItemPrimary<__p::Complete> {
            CartItemPrimary(
                self.0.starting_with(3, __p::PrefixArg::as_prefix(&prefix)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl<__S> ::core::clone::Clone for CartItemPrimary<__S> {
        fn clone(&self) -> Self {
            Self(::core::clone::Clone::clone(&self.0), self.1)
        }
    }
    impl<__S> __p::KeyQuery for CartItemPrimary<__S> {
        type Entity = CartItem;
        type Via = __p::Via<false, { __p::rules::WHOLE }>;
        type Slot = __p::Slot<0>;
        fn into_condition(self) -> __p::KeyCondition {
            self.0
        }
    }
    impl __p::Partition for CartItemPrimary<cart_item_key_states::NeedsStatus> {}
    impl CartItemBySku<cart_item_key_states::NeedsStatus> {
        ///Keeps the items whose `{status}` is `value`.
        pub fn status(
            self,
            value: impl __p::PartArg<Status>,
        ) -> CartItemBySku<cart_item_key_states::NeedsCreatedAt> {
            CartItemBySku(
                self.0.is(1, __p::PartArg::as_part(&value)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{status}` is in `range`.
        pub fn status_in(
            self,
            range: impl __p::PartRange<Status>,
        ) -> CartItemBySku<__p::Complete> {
            CartItemBySku(
                self.0.within(1, __p::PartRange::ends(&range)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{status}` starts with `prefix`.
        pub fn status_starts_with(
            self,
            prefix: impl __p::PrefixArg<Status>,
        ) -> CartItemBySku<__p::Complete> {
            CartItemBySku(
                self.0.starting_with(1, __p::PrefixArg::as_prefix(&prefix)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl CartItemBySku<cart_item_key_states::NeedsCreatedAt> {
        ///Keeps the items whose `{created_at:010}` is `value`.
        pub fn created_at(
            self,
            value: impl __p::PartArg<u64>,
        ) -> CartItemBySku<__p::Complete> {
            CartItemBySku(
                self.0.is(2, __p::PartArg::as_part(&value)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{created_at:010}` is in `range`.
        pub fn created_at_in(
            self,
            range: impl __p::PartRange<u64>,
        ) -> CartItemBySku<__p::Complete> {
            CartItemBySku(
                self.0.within(2, __p::PartRange::ends(&range)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl<__S> ::core::clone::Clone for CartItemBySku<__S> {
        fn clone(&self) -> Self {
            Self(::core::clone::Clone::clone(&self.0), self.1)
        }
    }
    impl<__S> __p::KeyQuery for CartItemBySku<__S> {
        type Entity = CartItem;
        type Via = __p::Via<
            true,
            {
                __p::rules::reach(
                    <Retail as __p::Table>::DEF,
                    <CartItem as __p::Entity>::DEF,
                    0usize,
                )
            },
        >;
        type Slot = __p::Slot<
            { __p::rules::slot(<Retail as __p::Table>::DEF, "Search_Items") },
        >;
        fn into_condition(self) -> __p::KeyCondition {
            self.0
        }
    }
    impl __p::Partition for CartItemBySku<cart_item_key_states::NeedsStatus> {}
    impl CartItemByOrder<cart_item_key_states::NeedsOrderId> {
        ///Keeps the items whose `{order_id}` is `value`.
        pub fn order_id(
            self,
            value: impl __p::PartArg<Option<String>>,
        ) -> CartItemByOrder<__p::Complete> {
            CartItemByOrder(
                self.0.is(4, __p::PartArg::as_part(&value)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{order_id}` is in `range`.
        pub fn order_id_in(
            self,
            range: impl __p::PartRange<Option<String>>,
        ) -> CartItemByOrder<__p::Complete> {
            CartItemByOrder(
                self.0.within(4, __p::PartRange::ends(&range)),
                ::core::marker::PhantomData,
            )
        }
        ///Keeps the items whose `{order_id}` starts with `prefix`.
        pub fn order_id_starts_with(
            self,
            prefix: impl __p::PrefixArg<Option<String>>,
        ) -> CartItemByOrder<__p::Complete> {
            CartItemByOrder(
                self.0.starting_with(4, __p::PrefixArg::as_prefix(&prefix)),
                ::core::marker::PhantomData,
            )
        }
    }
    impl<__S> ::core::clone::Clone for CartItemByOrder<__S> {
        fn clone(&self) -> Self {
            Self(::core::clone::Clone::clone(&self.0), self.1)
        }
    }
    impl<__S> __p::KeyQuery for CartItemByOrder<__S> {
        type Entity = CartItem;
        type Via = __p::Via<
            false,
            {
                __p::rules::reach(
                    <Retail as __p::Table>::DEF,
                    <CartItem as __p::Entity>::DEF,
                    1usize,
                )
            },
        >;
        type Slot = __p::Slot<
            { __p::rules::slot(<Retail as __p::Table>::DEF, "Search_By_OrderID") },
        >;
        fn into_condition(self) -> __p::KeyCondition {
            self.0
        }
    }
    impl __p::Partition for CartItemByOrder<cart_item_key_states::NeedsOrderId> {}
    impl __p::Batchable for CartItem {}
    const _: () = __p::rules::check_entity(
        <Retail as __p::Table>::DEF,
        <Retail as __p::Table>::ENTITIES,
        <Retail as __p::Lists<CartItem>>::POSITION,
    );
};

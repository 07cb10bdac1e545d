//! Eight entities with no type attribute, told apart mostly by the end of the partition key.

use dynamo_model::{Entity, Table};
use jiff::Timestamp;

#[derive(Table)]
#[dynamo(name = "SNS", pk = "PK", sk = "SK", ttl = "ttl")]
#[dynamo(entities(UserInfo, UserCounts, Follower, Following, Post, Like, LikeCount, TimelineEntry))]
pub struct SocialNetwork;

impl super::Design for SocialNetwork {
    const SAMPLE: &'static str = "social-network";
}

/// The quotes are part of the stored sort key, here and in the two counts.
#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "u#{user}", sk = "\"info\"", rename_all = "camelCase")]
pub struct UserInfo {
    #[dynamo(key_only)]
    pub user: String,
    pub name: String,
    pub content: String,
    pub image_url: String,
    pub etc: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "u#{user}", sk = "\"count\"")]
pub struct UserCounts {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(rename = "follower#")]
    pub followers: u64,
    #[dynamo(rename = "following#")]
    pub following: u64,
    #[dynamo(rename = "post#")]
    pub posts: u64,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "u#{user}#follower", sk = "u#{other}")]
pub struct Follower {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(key_only)]
    pub other: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "u#{user}#following", sk = "u#{other}")]
pub struct Following {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(key_only)]
    pub other: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "u#{user}#post", sk = "p#{id}", rename_all = "camelCase")]
pub struct Post {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(key_only)]
    pub id: String,
    pub content: String,
    pub image_url: String,
    pub timestamp: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "p#{post}#likelist", sk = "u#{user}")]
pub struct Like {
    #[dynamo(key_only)]
    pub post: String,
    #[dynamo(key_only)]
    pub user: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "p#{post}#likecount", sk = "\"count\"")]
pub struct LikeCount {
    #[dynamo(key_only)]
    pub post: String,
    #[dynamo(rename = "etc")]
    pub likes: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = SocialNetwork, pk = "u#{user}#timeline", sk = "p#{post}#u#{author}")]
pub struct TimelineEntry {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(key_only)]
    pub post: String,
    #[dynamo(key_only)]
    pub author: String,
    #[dynamo(ttl)]
    pub expires: Timestamp,
}
